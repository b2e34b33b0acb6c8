// The script of the page that answers an address without this start's token.

import { followToken } from "./token.js";

addEventListener("storage", followToken);
followToken();
