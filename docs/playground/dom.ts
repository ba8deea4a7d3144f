// All that the page shows goes in as text, never as markup.

export const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...content: (string | Node)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content);
  return made;
}

/** A button that is `disabled` loses the focus, so buttons are only marked. Their listeners check the mark. */
export const setUnavailable = (button: HTMLElement, isUnavailable: boolean) =>
  void (button.ariaDisabled = `${isUnavailable}`);

export function onPress(button: HTMLElement, act: () => void): void {
  button.addEventListener("click", () => {
    if (button.ariaDisabled !== "true") act();
  });
}
