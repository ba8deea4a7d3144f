export { compute } from "./compute";
export { convert } from "./convert";
export { integers } from "./integers";
export { lookUp } from "./look-up";
export { fillMatches } from "./missing";
