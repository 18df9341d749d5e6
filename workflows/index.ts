export { askOwners } from './ask-owners.js';
export { book, volume } from './book.js';
export { invitation } from './invitation.js';
export { lapse } from './lapse.js';
export { offboarding, undo } from './offboarding.js';
export { ownerAnswer } from './owner-answer.js';
export { review, scheduledReview } from './review.js';
export { bulletin } from './squad-messages.js';
export { watcher } from './watcher.js';
