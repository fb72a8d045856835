import "./charm-search.js";
import "./pool-builder.js";
import "./prompts.js";
import "./ratings.js";
import "./story-end.js";
