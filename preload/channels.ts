export const REQUEST_CHANNEL = 'longshore:request';
export const NOTICE_CHANNEL = 'longshore:notice';
