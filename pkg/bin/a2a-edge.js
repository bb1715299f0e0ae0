#!/usr/bin/env node
// npm links a command only if its file exists, and in a checkout dist/ is built after npm has run.
import "../dist/cli/main.js";
