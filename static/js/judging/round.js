// A round's result.

import { enableCopy } from "../lib/sharing.js";
import "./forms.js";

enableCopy(document);
