import { crc32 } from 'node:zlib';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const TYPES = 'application/vnd.openxmlformats-officedocument';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

export function docx(text: string): Buffer {
  const body = `<w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body>`;
  return zip({
    '[Content_Types].xml': contentTypes({ '/word/document.xml': 'wordprocessingml.document.main' }),
    '_rels/.rels': relation('officeDocument', 'word/document.xml'),
    'word/document.xml': `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main">${body}</w:document>`,
  });
}

/** Its one sheet is named `notes`, which is what a generated argument asks for. */
export function xlsx(text: string): Buffer {
  const namespace = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
  const row = `<row r="1"><c r="A1" t="inlineStr"><is><t>${text}</t></is></c></row>`;
  const sheets = '<sheets><sheet name="notes" sheetId="1" r:id="rId1"/></sheets>';
  return zip({
    '[Content_Types].xml': contentTypes({
      '/xl/workbook.xml': 'spreadsheetml.sheet.main',
      '/xl/worksheets/sheet1.xml': 'spreadsheetml.worksheet',
    }),
    '_rels/.rels': relation('officeDocument', 'xl/workbook.xml'),
    'xl/workbook.xml': `<workbook ${namespace} xmlns:r="${RELATIONS}">${sheets}</workbook>`,
    'xl/_rels/workbook.xml.rels': relation('worksheet', 'worksheets/sheet1.xml'),
    'xl/worksheets/sheet1.xml': `<worksheet ${namespace}><sheetData>${row}</sheetData></worksheet>`,
  });
}

function contentTypes(parts: Record<string, string>): string {
  const types = [
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    ...Object.entries(parts).map(([part, type]) => `<Override PartName="${part}" ContentType="${TYPES}.${type}+xml"/>`),
  ];
  return `<Types xmlns="${SCHEMAS}/package/2006/content-types">${types.join('')}</Types>`;
}

function relation(type: string, target: string): string {
  const one = `<Relationship Id="rId1" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${one}</Relationships>`;
}

/** Uncompressed, so that a marker shows in the file's bytes too. */
function zip(files: Record<string, string>): Buffer {
  const words = (...values: number[]): Buffer => {
    const bytes = Buffer.alloc(values.length * 4);
    values.forEach((value, index) => bytes.writeUInt32LE(value, index * 4));
    return bytes;
  };
  let entries = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [file, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(file), Buffer.from(text)];
    // Version 2.0, no flags, stored, dated 1980-01-01.
    const header = Buffer.concat([
      Buffer.of(20, 0),
      words(0, 0x21 << 16, crc32(data), data.length, data.length, name.length),
    ]);
    const position = Buffer.concat([Buffer.alloc(10), words(entries.length)]);
    directory = Buffer.concat([directory, Buffer.from('PK\x01\x02\x14\0'), header, position, name]);
    entries = Buffer.concat([entries, Buffer.from('PK\x03\x04'), header, name, data]);
  }
  const counts = Object.keys(files).length * 0x10001;
  const end = [Buffer.from('PK\x05\x06'), words(0, counts, directory.length, entries.length), Buffer.alloc(2)];
  return Buffer.concat([entries, directory, ...end]);
}
