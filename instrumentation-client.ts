import { config } from 'zod/v4/core';

// Runs before any schema is made. Zod would otherwise try `new Function`, which the content security policy forbids.
config({ jitless: true });
