// The controls that pick a plane: its axes, and an index on each of the others.
import { byId, element } from "../dom.js";
import { type Plane, mayHoldRgb, withSide } from "./plane.js";

/** A slider and a number that move together. */
function indexControl(axis: number, length: number, index: number, onIndex: (index: number) => void): HTMLElement {
  const common = { min: "0", max: `${length - 1}`, value: `${index}`, ariaLabel: `Index on axis ${axis}` };
  const slider = element("input", { type: "range", ...common });
  const number = element("input", { type: "number", required: true, ...common });
  for (const input of [slider, number])
    input.addEventListener("input", () => {
      if (!input.validity.valid) return;
      (input === slider ? number : slider).value = input.value;
      onIndex(input.valueAsNumber);
    });
  number.addEventListener("change", () => number.reportValidity());
  return element(
    "div",
    { className: "field" },
    element("span", {}, `Axis ${axis} at`),
    element("span", {}, slider, number),
  );
}

export function showPlaneControls(shape: readonly number[], first: Plane, onChange: (plane: Plane) => void): void {
  const [rows, columns, channels] = ["rows", "columns", "channels"].map((id) => byId<HTMLSelectElement>(id));
  const optionOf = (axis: number) => element("option", { value: `${axis}` }, `axis ${axis} (${shape[axis]} long)`);
  let plane = first;

  function showAxes(): void {
    const others = [...shape.keys()].filter((axis) => axis !== plane.rows && axis !== plane.columns);
    const rgbAxes = others.filter((axis) => mayHoldRgb(shape[axis]));
    channels.replaceChildren(element("option", { value: "" }, "none: use a palette"), ...rgbAxes.map(optionOf));
    [rows.value, columns.value, channels.value] = [`${plane.rows}`, `${plane.columns}`, `${plane.channels ?? ""}`];
    byId("channels-field").hidden = rgbAxes.length === 0;
    byId("palette-field").hidden = plane.channels !== undefined;

    const indexed = others.filter((axis) => axis !== plane.channels && shape[axis] > 1);
    const controls = indexed.map((axis) =>
      indexControl(axis, shape[axis], plane.indices[axis], (index) => {
        plane = { ...plane, indices: plane.indices.with(axis, index) };
        onChange(plane);
      }),
    );
    byId("indices").replaceChildren(...controls);
  }

  function changeAxes(changed: Plane): void {
    plane = changed;
    showAxes();
    onChange(plane);
  }

  for (const select of [rows, columns]) select.replaceChildren(...[...shape.keys()].map(optionOf));
  // These replace the handlers for the previous file.
  rows.onchange = () => changeAxes(withSide(plane, "rows", Number(rows.value)));
  columns.onchange = () => changeAxes(withSide(plane, "columns", Number(columns.value)));
  channels.onchange = () => changeAxes({ ...plane, channels: channels.value ? Number(channels.value) : undefined });
  showAxes();
}
