// Lets the browser print the paper layout: on that layout's own page, and in place of the web sheet.
(() => {
  const SMALLEST_ZOOM = 0.8;
  const { paperUrl } = document.currentScript.dataset;

  // The server guesses what fits on a front page. One that is a little too long is shrunk, and a longer one runs on.
  function fitFrontPages(paper) {
    for (const frame of paper.querySelectorAll(".frame")) {
      const room = parseFloat(getComputedStyle(frame).minHeight);
      const fitsAt = (zoom) => {
        frame.style.zoom = zoom;
        frame.style.minHeight = `${room / zoom}px`;
        return frame.getBoundingClientRect().height <= room + 1;
      };
      let zoom = 1;
      while (zoom >= SMALLEST_ZOOM && !fitsAt(zoom)) zoom -= 0.02;
      if (zoom < SMALLEST_ZOOM) fitsAt(1);
    }
  }

  async function setUpPreview() {
    const button = document.querySelector("#print");
    button.hidden = false;
    button.addEventListener("click", () => print());

    const paper = document.querySelector(".paper");
    const width = paper.offsetWidth;
    await document.fonts.ready;
    fitFrontPages(paper);
    const fitWindow = () =>
      paper.style.setProperty("--preview-zoom", Math.min(1, document.documentElement.clientWidth / width));
    addEventListener("resize", fitWindow);
    fitWindow();
  }

  // The browser prints as soon as `beforeprint` returns, so this request cannot be asynchronous.
  function fetchNow(url) {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    if (request.status !== 200) throw new Error(`${url} answered ${request.status}`);
    return request.responseText;
  }

  function loadPaper() {
    const page = new DOMParser().parseFromString(fetchNow(paperUrl), "text/html");
    const styles = new CSSStyleSheet();
    styles.replaceSync(fetchNow(page.querySelector("#paper-styles").getAttribute("href")));
    styles.insertRule("body > :not(.paper), ::backdrop { display: none !important; }");
    return { paper: page.querySelector(".paper"), styles };
  }

  // The layout is fetched only now, so it is never out of date and costs nothing to those who do not print.
  function swapInPaper() {
    if (document.querySelector("body > .paper")) return;
    let loaded;
    try {
      loaded = loadPaper();
    } catch {
      return; // Offline or signed out, the web sheet itself is printed.
    }
    const { paper, styles } = loaded;
    const position = { left: scrollX, top: scrollY, behavior: "instant" };
    const siteStyles = [...document.styleSheets].filter((each) => !each.media.length && !/\/fonts\./.test(each.href));

    // It is measured on the screen, which is put back before anything is painted.
    for (const each of siteStyles) each.media.mediaText = "not all";
    document.adoptedStyleSheets = [styles];
    document.body.append(paper);
    fitFrontPages(paper);
    for (const each of siteStyles) each.media.mediaText = "screen";
    styles.media.mediaText = "print";
    styles.insertRule(".paper { display: block; }");
    paper.hidden = true;
    scrollTo(position);

    const restore = () => {
      paper.remove();
      document.adoptedStyleSheets = [];
      for (const each of siteStyles) each.media.mediaText = "";
      scrollTo(position);
    };
    addEventListener("afterprint", restore, { once: true });
  }

  if (paperUrl) addEventListener("beforeprint", swapInPaper);
  else setUpPreview();
})();
