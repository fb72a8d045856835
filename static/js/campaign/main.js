import "./actions.js";
import "./dialog.js";
import "./focus.js";
import "./forms.js";
import "./live.js";
import "./real-dice.js";
import "./sorting.js";
import "./unsaved-changes.js";
