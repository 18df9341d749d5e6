export { lapse } from './lapse/workflow.js';
export { offboarding } from './offboarding.js';
export { bulletin } from './persist.js';
export { review, scheduledReview } from './review.js';
