import { Button, Loader, Skeleton, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { ENCODINGS } from '../../common/encodings.ts';
import { formatNamed, hasHeaderRow } from '../../common/formats.ts';
import { percent } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Detection, Reading } from '../../common/reading.ts';
import { QueryForm, UploadFromServer } from '../database/database-source.tsx';
import { SignIn } from '../database/sign-in.tsx';
import { ConfigNotes, UploadConfig } from '../bulkloader/upload-config.tsx';
import { forget, problemOf, useProgress } from '../engine.ts';
import { Note, ProblemCard, SmallButton } from '../parts/layout.tsx';
import { changeDraft, useDraft } from './draft.ts';
import { EarlierMapping } from './earlier-mapping.tsx';
import { FormatSelect, PartsForm } from './parts-form.tsx';
import { changeReading, ReadingForm } from './reading-form.tsx';
import type { Upload } from './use-upload.ts';
import { chooseDataFiles } from './welcome.tsx';
import { WizardScreen } from './wizard-screen.tsx';

/** The ways to settle a doubt with one click. */
function answersTo({ doubt, layout }: Detection): [label: string, answer: Reading][] {
  const words = say.wizard.file;
  const asShown: [string, Reading] = [
    words.confirmRows,
    { headerRow: layout.headerRow, header: layout.headerRow ? undefined : false, dataRow: layout.dataStart.line },
  ];
  switch (doubt?.code) {
    case 'totalsRow':
      return [
        [words.skipTotals, { totalsRow: 'skip' }],
        [words.keepTotals, { totalsRow: 'keep' }],
      ];
    case 'delimiterDoubt':
      return [[words.oneColumn, { delimiter: '\t' }], asShown];
    case 'severalHeaders':
      return [[words.dataFrom(doubt.second + 1), { headerRow: doubt.first, dataRow: doubt.second + 1 }], asShown];
    case 'recordsDoubt':
    case 'noRecordsAt':
      return doubt.choices.slice(0, 3).map((records) => [say.json.readAt(records), { records }]);
    case 'headerDoubt':
      return [asShown];
    default:
      return [];
  }
}

function Readings({ readings }: Pick<Detection, 'readings'>): ReactNode {
  return (
    <div className="cards">
      {readings.map(({ encoding, lines }) => (
        <Stack key={encoding} className="card" gap={4} component="section" aria-label={ENCODINGS[encoding][0]}>
          <h2 className="caption">{ENCODINGS[encoding][0]}</h2>
          {lines.map((line, at) => (
            <Text key={at} truncate>
              {line}
            </Text>
          ))}
          <Button variant="default" mt="xs" onClick={() => changeReading({ encoding })}>
            {say.wizard.file.thisOne}
          </Button>
        </Stack>
      ))}
    </div>
  );
}

function FirstRows({ detection: { firstRows, layout } }: { detection: Detection }): ReactNode {
  const width = Math.max(0, ...firstRows.map(({ cells }) => cells.length));
  const roleOf = (line: number): string | undefined => {
    if (line === layout.headerRow) return 'header';
    return line < layout.dataStart.line ? 'ignored' : undefined;
  };
  return (
    <div className="card sheet fills" tabIndex={0} role="region" aria-label={say.wizard.file.firstRows}>
      <table>
        <tbody>
          {!hasHeaderRow(layout.format) && (
            <tr data-role="header">
              <td className="gutter" />
              {layout.columns.slice(0, width).map((name) => (
                <td key={name}>{name}</td>
              ))}
            </tr>
          )}
          {firstRows.map(({ line, cells }, row) => (
            <tr key={row} data-role={roleOf(line)}>
              <th className="gutter" scope="row">
                {line}
              </th>
              {Array.from({ length: width }, (_, column) => (
                <td key={column}>{cells[column]?.replaceAll(/\r?\n/g, ' ↵ ')}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function FileStep({ upload }: { upload: Upload }): ReactNode {
  const words = say.wizard.file;
  const { detection, isDetected, detectionError } = upload;
  const failure = problemOf(detectionError);
  const hasChoices = useDraft((draft) => Object.keys(draft.reading).length > 0);
  const table = useDraft((draft) => draft.reading.table);
  const isMappingFound = useDraft((draft) => draft.isMappingFound);
  const progress = useProgress((each) => each.detect);
  const isDatabase = (detection?.layout.format ?? formatNamed(upload.file)) === 'sql';
  const tools = (
    <>
      <Button variant="default" onClick={() => void chooseDataFiles()}>
        {words.another}
      </Button>
      {isDatabase ? <UploadFromServer /> : <UploadConfig columns={detection?.layout.columns} />}
      {detection && !isDetected && !detection.doubt && !failure && (
        <>
          <Loader size="xs" ml="sm" />
          <Text c="dimmed">{progress ? `${say.command.profiling} ${percent(progress)}` : words.checkingEncoding}</Text>
        </>
      )}
    </>
  );
  return (
    <WizardScreen upload={upload} tools={tools} next={isDetected}>
      <ProblemCard problem={failure}>
        {(failure?.code === 'unknownFormat' || failure?.code === 'notText') && <FormatSelect />}
        <SignIn problem={failure} onSignedIn={() => forget('mappingFor', 'detect')} />
        {failure?.code === 'brokenHeader' && (
          <SmallButton onClick={() => changeReading({ quotes: 'none' })}>{words.quotesAsText}</SmallButton>
        )}
        {hasChoices && <SmallButton onClick={() => changeDraft({ reading: {} })}>{words.detectAgain}</SmallButton>}
      </ProblemCard>
      {!detection && failure && isDatabase && <QueryForm />}
      {!detection && !failure && <Skeleton className="fills" />}
      {isMappingFound && (
        <div className="card notes">
          <Note
            tag={say.wizard.columns.note}
            tone="good"
            actions={
              <SmallButton
                onClick={() =>
                  changeDraft({
                    isMappingFound: false,
                    edited: undefined,
                    kind: undefined,
                    reading: table === undefined ? {} : { table },
                  })
                }
              >
                {words.ignoreMapping}
              </SmallButton>
            }
          >
            {words.foundMapping}
          </Note>
        </div>
      )}
      <ConfigNotes columns={isDetected ? detection?.layout.columns : undefined} />
      {detection && isDetected && !isMappingFound && <EarlierMapping columns={detection.layout.columns} />}
      {detection && (
        <>
          <ProblemCard problem={detection.doubt}>
            {answersTo(detection).map(([label, answer]) => (
              <SmallButton key={label} onClick={() => changeReading(answer)}>
                {label}
              </SmallButton>
            ))}
          </ProblemCard>
          <ProblemCard problem={detection.layout.broken}>
            <Text size="sm">{words.readUpToBreak}</Text>
          </ProblemCard>
          {detection.readings.length > 0 && <Readings readings={detection.readings} />}
          <PartsForm parts={detection.layout.parts ?? []} />
          {isDatabase && <QueryForm />}
          {detection.layout.kinds ? (
            <div className="card">{words.entities(detection.layout.kinds, detection.layout.columns.length - 1)}</div>
          ) : (
            <>
              <ReadingForm detection={detection} />
              <FirstRows detection={detection} />
            </>
          )}
        </>
      )}
    </WizardScreen>
  );
}
