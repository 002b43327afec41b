import { Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';

/** While the field is empty the rule keeps its last expression, so that the field does not vanish as it is retyped. */
export function PythonField({ python, onChange }: { python: string; onChange: (python: string) => void }): ReactNode {
  const words = say.bulkloader.window;
  const [text, setText] = useState(python);
  return (
    <Textarea
      autosize
      spellCheck={false}
      classNames={{ input: 'mono' }}
      label={words.python}
      description={words.pythonNote}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        if (target.value.trim() !== '') onChange(target.value);
      }}
    />
  );
}
