/** Does a named step of a compilation that is no pass over MIR, such as parsing, and may note how long it takes. */
export type Timer = <Result>(step: string, work: () => Result) => Result;

export const untimed: Timer = (_step, work) => work();
