import { schemaDifference } from './schema-difference';

const sql = await schemaDifference();
if (sql) {
  console.error(`The migrations lack this part of the schema. Add it with \`npm run db:migration NAME\`.\n\n${sql}`);
  process.exitCode = 1;
} else {
  console.log('The migrations match the schema.');
}
