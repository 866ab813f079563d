// Unpacks the data that softgpu/render/html.py wrote, and fills the page.

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

try {
  const data = await unpack(byId("data").textContent);
  const table = new KernelTable(data);
  const reveal = (kernel) => table.reveal(kernel);
  showCoverage(data);
  showTargetChart(data);
  showKernelChart(data, reveal);
  showFindings(data, reveal);
  showErrors(data);
  byId("loading").hidden = true;
  document.querySelector("main").hidden = false;
  // The browser looked for the address's section while it was still hidden.
  if (location.hash) byId(location.hash.slice(1))?.scrollIntoView();
} catch (error) {
  byId("loading").classList.add("error");
  byId("loading").textContent = `This browser could not show the report: ${error}`;
  throw error;
}
