import type { Handlers } from '../../../preload/contract.ts';
import { joinedPath } from '../../jobs/attachments/attach.ts';
import { proposeJoined } from '../../jobs/attachments/joins.ts';
import { pathsToFollow, previewDownload } from '../../jobs/download/preview.ts';
import { connect } from '../../jobs/reads.ts';

export const conversionHandlers: Handlers<'proposeJoins' | 'previewDownload' | 'pathsToFollow'> = {
  proposeJoins: ({ file, join, attachments }) =>
    Array.fromAsync(join, (rule) => proposeJoined(joinedPath(rule, file, attachments), rule)),

  async previewDownload(request, context) {
    using link = await connect(request.target, context);
    return await previewDownload(link, request);
  },

  async pathsToFollow(selection, context) {
    using link = await connect(selection.target, context);
    return await pathsToFollow(link, selection);
  },
};
