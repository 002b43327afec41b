import { Button, Group, Modal, Radio, Text, UnstyledButton } from '@mantine/core';
import { IconAlertTriangle, IconCheck } from '@tabler/icons-react';
import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import { Tag, type Tone } from './tag.tsx';

interface ScreenProps {
  title: string;
  badge?: ReactNode;
  subtitle?: string | undefined;
  /** At the right of the header. */
  aside?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, badge, subtitle, aside, footer, children }: ScreenProps): ReactNode {
  const main = useRef<HTMLElement>(null);
  // The button that led here is gone, and the keyboard would otherwise start again from the sidebar.
  useEffect(() => {
    if (document.activeElement === document.body) main.current!.focus();
  }, []);
  return (
    <main className="screen" ref={main} tabIndex={-1}>
      <header>
        <h1 title={title}>{title}</h1>
        {badge}
        <Text c="dimmed" truncate flex={1} title={subtitle}>
          {subtitle}
        </Text>
        {aside}
      </header>
      <div className="body">{children}</div>
      {footer && <footer>{footer}</footer>}
    </main>
  );
}

/** Earlier steps can be gone back to. */
export function Steps({
  names,
  current,
  onPick,
}: {
  names: readonly string[];
  current: number;
  onPick: (step: number) => void;
}): ReactNode {
  return (
    <ol className="steps" aria-label={say.window.steps}>
      {names.map((name, step) => (
        <li key={name}>
          <UnstyledButton
            disabled={step > current}
            data-done={step < current || undefined}
            aria-current={step === current ? 'step' : undefined}
            onClick={() => onPick(step)}
          >
            <span className="dot" aria-hidden>
              {step < current ? <IconCheck size={12} stroke={3} /> : step + 1}
            </span>
            {name}
          </UnstyledButton>
        </li>
      ))}
    </ol>
  );
}

export function Figure({
  label,
  value,
  isBad,
  children,
}: {
  label: string;
  value: ReactNode;
  isBad?: boolean;
  children?: ReactNode;
}): ReactNode {
  return (
    <section className="card" aria-label={label}>
      <h2 className="caption">{label}</h2>
      <div className={isBad ? 'figure bad' : 'figure'}>{value ?? '–'}</div>
      {children && (
        <Text c="dimmed" size="sm" component="div" lineClamp={2}>
          {children}
        </Text>
      )}
    </section>
  );
}

export function Note({
  tag,
  tone,
  actions,
  children,
}: {
  tag?: string;
  tone?: Tone;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="note">
      {tag && <Tag tone={tone}>{tag}</Tag>}
      <div className="text">{children}</div>
      {actions}
    </div>
  );
}

export function SmallButton({
  onClick,
  loading,
  children,
}: {
  onClick: () => void;
  loading?: boolean;
  children: string;
}): ReactNode {
  return (
    <Button variant="default" size="xs" fz="sm" loading={loading} onClick={() => onClick()}>
      {children}
    </Button>
  );
}

export function ProblemCard({ problem, children }: { problem: Problem | undefined; children?: ReactNode }): ReactNode {
  if (!problem) return null;
  return (
    <div className="card notes" role="alert">
      <div className="note">
        <IconAlertTriangle size={18} className="bad" aria-hidden />
        <div className="text" style={{ whiteSpace: 'pre-wrap', userSelect: 'text' }}>
          {describeProblem(problem)}
          {problem.code === 'badFilter' && (
            <div className="mono">
              {problem.filter.slice(0, problem.at)}
              <mark>{problem.filter.slice(problem.at, problem.at + 1) || ' '}</mark>
              {problem.filter.slice(problem.at + 1)}
            </div>
          )}
        </div>
        {children}
      </div>
    </div>
  );
}

/** A connection's colour, down the left edge of whatever stands for it. */
export function colourBar(colour: string | undefined): CSSProperties | undefined {
  return colour ? { borderLeft: `5px solid var(--mantine-color-${colour}-6)` } : undefined;
}

interface ChoiceCardProps {
  value: string;
  title: string;
  aside?: string | undefined;
  colour?: string;
  children: ReactNode;
}

export function ChoiceCard({ value, title, aside, colour, children }: ChoiceCardProps): ReactNode {
  return (
    <Radio.Card className="choice" value={value} style={colourBar(colour)}>
      <Text>
        <strong>{title}</strong>
        {aside && ` · ${aside}`}
      </Text>
      <Text c="dimmed" size="sm" component="div">
        {children}
      </Text>
    </Radio.Card>
  );
}

interface ConfirmProps {
  opened: boolean;
  question: string;
  yes: string;
  no?: string;
  disabled?: boolean;
  isHarmless?: boolean;
  /** So that it can say why, if what it confirms then fails. */
  staysOpen?: boolean;
  onClose: () => void;
  onConfirm: () => void;
  children: ReactNode;
}

export function Confirm({
  opened,
  question,
  yes,
  no = say.window.back,
  disabled,
  isHarmless,
  staysOpen,
  onClose,
  onConfirm,
  children,
}: ConfirmProps): ReactNode {
  const confirm = (): void => {
    if (!staysOpen) onClose();
    onConfirm();
  };
  return (
    <Modal opened={opened} onClose={onClose} title={<strong>{question}</strong>} withCloseButton={false}>
      {children}
      <Group justify="flex-end" mt="lg">
        <Button variant="default" onClick={onClose}>
          {no}
        </Button>
        <Button color={isHarmless ? undefined : 'red.9'} disabled={disabled} onClick={confirm}>
          {yes}
        </Button>
      </Group>
    </Modal>
  );
}
