// The playground's page.
import { byId, onPress } from "./dom.js";
import { startEditor } from "./editor.js";
import { timeJobs } from "./timing.js";

startEditor();
onPress(byId("time"), () => void timeJobs());
