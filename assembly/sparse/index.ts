export { widen } from "./compact";
export { find } from "./find";
export { scan } from "./scan";
export { sortByColumn } from "./sort";
