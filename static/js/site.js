// What every page does.

import "./lib/alerts.js";
import "./lib/forms.js";
