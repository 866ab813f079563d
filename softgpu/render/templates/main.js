// Unpacks the data that softgpu/render/page_data.py wrote, and fills the page.

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

try {
  const data = await unpack(byId("data").textContent);
  const gpuNames = new GpuNames(data.naming[0]);
  const table = new KernelTable(data);
  const reveal = (kernel) => table.reveal(kernel);
  showPackages(data, gpuNames);
  showCoverage(data, gpuNames, (file) => table.revealFile(file));
  showTargetChart(data);
  showKernelChart(data, reveal);
  showFindings(data, reveal);
  showUnread(data);
  // An address that has a view of its own, even an empty one, goes before the option --device.
  const [device] = data.devices;
  if (device && !location.href.includes("#")) view.set({ gpu: device.id, target: loadedBy(device) });
  view.show();
  byId("loading").hidden = true;
  document.querySelector("main").hidden = false;
  fitTables();
  view.scroll();

  for (const link of document.querySelectorAll("a[href]")) {
    link.onclick = (event) => {
      event.preventDefault();
      view.go({ at: link.hash.slice(1) });
      // As a plain link would, so that Tab goes on from the section.
      moveFocusTo(byId(view.get("at")));
    };
  }
  addEventListener("popstate", view.restore);
  addEventListener("resize", fitTables);
  addEventListener("beforeprint", () => Pager.setPrinting(true));
  addEventListener("afterprint", () => Pager.setPrinting(false));
} catch (error) {
  byId("loading").classList.add("error");
  byId("loading").textContent = `This browser could not show the report: ${error}`;
  throw error;
}
