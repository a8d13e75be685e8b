// Brings each explorer to life from its saved state, with no kernel and no widget manager.

function standaloneModel(state) {
  const events = new EventTarget();
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      events.dispatchEvent(new Event(`change:${name}`));
    },
    on: (event, listener) => events.addEventListener(event, listener),
    save_changes() {},
  };
}

async function mountExplorer(el) {
  const state = JSON.parse(el.querySelector("script").textContent);
  const module = await import(`data:text/javascript,${encodeURIComponent(state._esm)}`);
  const style = document.createElement("style");
  style.textContent = state._css ?? "";
  el.replaceChildren(style);
  module.default.render({ model: standaloneModel(state), el });
}

await Promise.all([...document.querySelectorAll(".explorer")].map(mountExplorer));
