// XMLHttpRequest, because that is what a board's own script adds its parameters to.
// The reply is read through DevTools, so this only says when the exchange is over.
({ method, address, headers, body, milliseconds }) =>
  new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, address);
    request.withCredentials = true;
    request.timeout = milliseconds;
    for (const [name, value] of headers) request.setRequestHeader(name, value);
    for (const ending of ["load", "error", "abort", "timeout"]) {
      request.addEventListener(ending, () => resolve(ending));
    }
    request.send(body || null);
  })
