// The small control beside each picture that saves it, or its data.

const LABEL = "Save picture or data";

// `picture` gives the `image()` and the `rows()` of whatever is in the box when they are asked for.
function addDownloads(box, title, picture) {
  const control = box.querySelector(":scope > .e2d-download") ?? box.appendChild(downloadControl(box, picture));
  control.firstChild.ariaDescription = title;
}

function downloadControl(box, picture) {
  const open = (opened) => {
    toggle.ariaExpanded = opened;
    menu.hidden = !opened;
    failure.textContent = "";
  };
  const choice = (label, suffix, file) => {
    const onclick = async () => {
      try {
        save(await file(), `enc2dec-${box.className.match(/st-key-(\S+)/)?.[1] ?? "picture"}.${suffix}`);
        toggle.focus();
        open(false);
      } catch (error) {
        failure.textContent = `This browser could not make the file: ${error.message}`;
      }
    };
    return make("button", { onclick }, label);
  };
  const failure = make("span", { role: "alert" });
  const choices = [choice("Picture (PNG)", "png", picture.image), choice("Data (CSV)", "csv", () => csvFile(picture.rows()))];
  const menu = make("div", { onmousedown: (event) => event.preventDefault() }, ...choices, failure);
  const toggle = make("button", { ariaLabel: LABEL, title: LABEL, onclick: () => (toggle.focus(), open(menu.hidden)) });
  const control = make("div", { className: "e2d-download" }, toggle, menu);
  control.addEventListener("focusout", (event) => control.contains(event.relatedTarget) || open(false));
  control.addEventListener("keydown", (event) => event.key === "Escape" && (toggle.focus(), open(false)));
  open(false);
  return control;
}

function save(file, name) {
  const link = make("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
