import { existsSync } from 'node:fs';
import { ENCODINGS } from '../../../common/encodings.ts';
import { hasHeaderRow, isDelimited } from '../../../common/formats.ts';
import { describeProblem, say } from '../../../common/messages/index.ts';
import { Failure } from '../../../common/problems.ts';
import { DELIMITER_NAMES } from '../../../common/reading.ts';
import { connect } from '../../jobs/reads.ts';
import { openFile } from '../../jobs/upload/opened-file.ts';
import { sampleKind } from '../../jobs/upload/plan.ts';
import { writeWholeFile } from '../../jobs/whole-file.ts';
import { formatMapping } from '../../mapping/mapping-file.ts';
import { defaultKind } from '../../mapping/propose.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { optionalTarget, readingFrom } from '../options.ts';
import { proposeFor, remarksOn, showReading } from '../proposing.ts';
import { print, printJson, table, tell } from '../terminal.ts';

export const inspect: Handler = async ([file], options) => {
  const { saveMapping, overwrite, json } = options;
  if (saveMapping && existsSync(saveMapping) && !overwrite)
    throw new Failure({ code: 'outputExists', file: saveMapping });
  const target = optionalTarget(options);
  const opened = await openFile(file!, readingFrom(options), showReading);
  using link = target && (await connect(target));
  const shape = link && (await sampleKind(link, options.kind ?? defaultKind(opened)));
  const proposal = await proposeFor(opened, shape, options);
  const { format, encoding, bom, delimiter, lineEnd, headerRow = null, parts = [], broken } = opened.layout;
  const { rows, emptyRows, mapping } = proposal;
  const words = say.command;

  if (json) {
    const columns = proposal.columns.map(({ name, type, indexed, emptyCells, notes }) => ({
      name,
      type,
      indexed,
      emptyCells,
      notes: notes.map(describeProblem),
    }));
    const error = broken && { ...broken, message: describeProblem(broken) };
    const dialect = isDelimited(format) && { delimiter, lineEnd };
    printJson({ format, encoding, bom, ...dialect, headerRow, parts, rows, emptyRows, columns, mapping, error });
  } else {
    const delimiterName = Object.entries(DELIMITER_NAMES).find(([, character]) => character === delimiter[0])?.[0];
    const dialect = [
      [words.delimiter, delimiterName ?? delimiter],
      [words.lineEnds, lineEnd.toUpperCase()],
    ];
    const facts = table([
      [say.wizard.file.format, say.data.formats[format]],
      [words.encoding, `${ENCODINGS[encoding][0]}${bom ? ` ${words.withBom}` : ''}`],
      ...(isDelimited(format) ? dialect : []),
      ...(hasHeaderRow(format) ? [[words.header, words.headerAt(headerRow ?? undefined)]] : []),
      ...parts.map(({ option, chosen }) => [say.wizard.file.parts[option], chosen.join(', ')]),
      [words.rows, words.rowCount(rows, emptyRows)],
    ]);
    print(
      [facts, `# ${words.proposedMapping}\n${formatMapping(mapping).trimEnd()}`, remarksOn(proposal).join('\n')]
        .filter(Boolean)
        .join('\n\n'),
    );
  }
  if (saveMapping) {
    await writeWholeFile(saveMapping, [Buffer.from(formatMapping(mapping))]);
    tell(words.savedMapping(saveMapping));
  }
  if (broken) tell(describeProblem(broken));
  return broken ? EXIT.failed : EXIT.done;
};
