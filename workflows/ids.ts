/** Every id begins with the register's task queue, so that two registers share a namespace without colliding. */

export const taskQueueOf = (register: string): string => `lapse-${register}`;
export const lapseId = (taskQueue: string, page: string): string => `${taskQueue}/page/${page}`;
export const pageIn = (lapseId: string): string => lapseId.replace(/^.*?\/page\//s, '');
export const bookId = (taskQueue: string, name: string): string => `${taskQueue}/book/${name}`;
export const undoId = (taskQueue: string, key: string): string => `${taskQueue}/undo/${key}`;
export const offboardingId = (taskQueue: string, key: string): string => `${taskQueue}/notice/${key}`;
export const watcherId = (taskQueue: string): string => `${taskQueue}/watcher`;
export const reviewId = (taskQueue: string): string => `${taskQueue}/review`;
export const askingId = (taskQueue: string): string => `${taskQueue}/review-answers`;
export const answerId = (taskQueue: string, key: string): string => `${taskQueue}/answer/${key}`;
export const invitationId = (taskQueue: string, key: string): string => `${taskQueue}/invitation/${key}`;
export const scheduleId = (taskQueue: string): string => `${taskQueue}/review-schedule`;
export const squadMessageId = (taskQueue: string, key: string): string => `${taskQueue}/bulletin/${key}`;

/** For workflow code: a replay of a stored history runs on a task queue of another name. */
export const taskQueueIn = (workflowId: string): string => workflowId.replace(/\/.*/s, '');
