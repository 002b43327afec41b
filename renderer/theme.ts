import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'sea',
  primaryShade: 7,
  colors: {
    sea: ['#effaf8', '#d3efeb', '#a8dfd8', '#74cbc0', '#49b8aa', '#27a495', '#159183', '#0b7a70', '#08665e', '#05524c'],
    dark: [
      '#dde4ea',
      '#b9c4ce',
      '#9aa8b5',
      '#74838f',
      '#3a4753',
      '#2b3742',
      '#222d37',
      '#1b252e',
      '#141b22',
      '#0e141a',
    ],
  },
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontSizes: { xs: '12px', sm: '13px', md: '14px', lg: '16px', xl: '20px' },
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Modal: { defaultProps: { lockScroll: false, centered: true } },
    Menu: { defaultProps: { withinPortal: false } },
    // With no graphics card, a bar that glides takes a fifth of a core from the job.
    Progress: { defaultProps: { transitionDuration: 0 } },
    Popover: { defaultProps: { shadow: 'md', trapFocus: true, returnFocus: true } },
    // A list of suggestions is a Popover too, and on closing would take the focus back from the next field.
    Combobox: { defaultProps: { trapFocus: false, returnFocus: false } },
  },
});

/** Mantine's own greys and reds are too faint to read by WCAG's measure. */
export const variables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1b2530',
    '--mantine-color-dimmed': '#586676',
    '--mantine-color-placeholder': '#687585',
    '--mantine-color-error': '#a8231b',
  },
  dark: {
    '--mantine-color-dimmed': '#9aa8b5',
    '--mantine-color-placeholder': '#909eab',
    '--mantine-color-error': '#ff9d94',
  },
});
