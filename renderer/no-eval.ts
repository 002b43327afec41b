import { z } from 'zod';

// The page's policy forbids the code generation that zod would otherwise try.
z.config({ jitless: true });
