// Lays a sheet out as its scripts will, so that it can be painted before they have come and does not jump afterwards.
document.documentElement.classList.add("scripted");
document.documentElement.dataset.showing = location.hash.match(/^#(abilities|gear|story|party)$/)?.[1] ?? "act";
