// A round's result.

import { enableCopy } from "../lib/sharing.js";

enableCopy(document);
