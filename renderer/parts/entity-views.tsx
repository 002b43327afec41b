import { Modal, Table, Text } from '@mantine/core';
import { type KeyboardEvent, type ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import type { ShownEntity, ShownValue } from '../../common/shown.ts';

export function ValueCell({ value }: { value: ShownValue | undefined }): ReactNode {
  if (!value) return <td />;
  const classes = { integer: 'number', double: 'number', null: 'absent', key: 'mono' }[value.type as string];
  const text = value.text.slice(0, 200).replaceAll(/\r?\n/g, ' ↵ ');
  return (
    <td className={classes} title={text}>
      {value.type === 'timestamp' ? text.replace('T', ' ').replace('Z', ' UTC') : text}
    </td>
  );
}

/** A row that is picked by a click or by Enter. The arrow keys move between rows, so the table is one tab stop. */
export function selectableRow(isFirstStop: boolean, onPick: () => void, onFocus?: () => void): object {
  const onKeyDown = ({ key, currentTarget, nativeEvent }: KeyboardEvent<HTMLElement>): void => {
    const neighbour = { ArrowDown: currentTarget.nextElementSibling, ArrowUp: currentTarget.previousElementSibling }[
      key
    ];
    if (key === 'Enter') onPick();
    if (neighbour instanceof HTMLElement) neighbour.focus();
    if (neighbour || key === 'Enter') nativeEvent.preventDefault();
  };
  return { 'data-selectable': true, tabIndex: isFirstStop ? 0 : -1, onClick: onFocus ?? onPick, onFocus, onKeyDown };
}

export function EntityDialog({ entity, onClose }: { entity: ShownEntity | undefined; onClose: () => void }): ReactNode {
  const words = say.window.entity;
  const title = entity && (
    <>
      <strong className="mono">{entity.key}</strong>{' '}
      <Text span c="dimmed">
        · {words.size(entity.bytes)}
      </Text>
    </>
  );
  return (
    <Modal
      opened={entity !== undefined}
      onClose={onClose}
      size="xl"
      title={title}
      closeButtonProps={{ 'aria-label': say.window.close }}
    >
      <Table
        style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}
        data={{
          head: [words.property, words.type, words.indexed, words.value].map((heading) => (
            <span key={heading} style={{ whiteSpace: 'nowrap' }}>
              {heading}
            </span>
          )),
          body: entity?.properties.map(({ name, type, text, indexed }) => [
            name,
            say.window.types[type],
            indexed ? words.yes : words.no,
            text,
          ]),
        }}
      />
    </Modal>
  );
}
