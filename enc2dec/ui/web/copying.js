// A class reaches the app over plain http, where a browser withholds what the copy buttons call.

navigator.clipboard ??= {
  async writeText(text) {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    removeEventListener("copy", fill);
    if (!copied) throw new Error("the browser refused to copy");
  },
};
