/** Remembers the most recently used results. Callers share one load, and a failure is forgotten. */
export class Memo<Value> {
  readonly #loads = new Map<string, Promise<Value>>();

  constructor(private readonly limit: number) {}

  get(key: string, load: () => Promise<Value>): Promise<Value> {
    const loading =
      this.#loads.get(key) ??
      load().catch((error: unknown) => {
        this.#loads.delete(key);
        throw error;
      });
    this.#loads.delete(key);
    this.#loads.set(key, loading);
    const [oldest = key] = this.#loads.keys();
    if (this.#loads.size > this.limit) this.#loads.delete(oldest);
    return loading;
  }
}
