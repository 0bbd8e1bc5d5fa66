/** A spreadsheet to start from, with a row for each way to name a server. */
export const IMPORT_TEMPLATE = [
  'Name,URL,Package,Version,Command,Arguments,Variables,Headers,Owner email,Publisher,Description',
  'tickets,https://tickets.example.test/mcp,,,,,,Authorization,owner@example.test,Example,A hosted server',
  'notes,,npm:@example/notes,0.4.0,,{work},NOTES_TOKEN,,owner@example.test,Example,A package',
  'search,,,,docker run -i images.example.test/search:2,,"SEARCH_KEY, LOG_LEVEL",,,Example,A launch command',
  '',
].join('\r\n');
