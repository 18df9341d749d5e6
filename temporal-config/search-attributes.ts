import { defineSearchAttributeKey } from '@temporalio/common';

export const PAGE = defineSearchAttributeKey('LapsePage', 'KEYWORD');
export const STATE = defineSearchAttributeKey('LapseState', 'KEYWORD');
export const DEADLINE = defineSearchAttributeKey('LapseDeadline', 'DATETIME');
