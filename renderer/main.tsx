import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.css';
import 'uplot/dist/uPlot.min.css';
import './styles.css';
import './browse/search.css';
import './no-eval.ts';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { speak } from '../common/messages/index.ts';
import { translateSchemas } from '../common/messages/schemas.ts';
import { queryClient } from './engine.ts';
import { App } from './shell/app.tsx';
import { followDesktop } from './shell/desktop.ts';
import { theme, variables } from './theme.ts';

const nonce = document.querySelector<HTMLMetaElement>('meta[name=style-nonce]')!.content;

document.documentElement.lang = speak(navigator.language);
translateSchemas();
followDesktop();
createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider
      theme={theme}
      cssVariablesResolver={variables}
      defaultColorScheme="auto"
      getStyleNonce={() => nonce}
    >
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
