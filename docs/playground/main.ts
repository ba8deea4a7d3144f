// The playground's page.
import { byId, onPress } from "./dom.js";
import { startEditor } from "./editor.js";
import { startPicturePanel } from "./picture/panel.js";
import { timeJobs } from "./timing.js";

startEditor();
startPicturePanel();
onPress(byId("time"), () => void timeJobs());

// A link within the page leaves the URL alone, since that holds the editor's text.
for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]'))
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = byId(link.hash.slice(1));
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
