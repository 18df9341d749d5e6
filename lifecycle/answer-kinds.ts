/** What an owner can answer to the review's question. Facts, signals and Slack's buttons store these words. */
export const ANSWER_KINDS = ['mine', 'hand-over', 'not-mine'] as const;

export type AnswerKind = (typeof ANSWER_KINDS)[number];
