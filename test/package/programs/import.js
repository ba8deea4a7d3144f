import * as restride from "restride";
import { example } from "./example.js";

console.log(example(restride));
