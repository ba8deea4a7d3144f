export { RestrideError } from "./core/errors.js";
