/** Settles at the first Ctrl-C or SIGTERM. Later ones are ignored, since npm passes each Ctrl-C on a second time. */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
}
