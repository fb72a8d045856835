#!/usr/bin/env python
from brink.cli import main

if __name__ == "__main__":
    main()
