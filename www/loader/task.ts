/** Sooner than a timer, which browsers hold back for painting and in background tabs. */
export function nextTask(run: () => void) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    run();
  };
  port2.postMessage(undefined);
}
