import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { LapseError } from '../../../config/errors.js';
import { parsePeople, readPeopleFile } from '../../../services/hr-files/file.js';

const read = (content: string | Uint8Array, options = {}) =>
  parsePeople(Buffer.from(content), 'people.csv', { columns: {}, ...options });
const withoutLines = (content: string | Uint8Array) => read(content).rows.map(({ line, ...row }) => row);
const peopleIn = (content: string) => read(content).rows.map((row) => row.person);

const CLEAN = `email,name,status,last day,manager
sara@acme.test,Šárka O’Neil,Terminated,2026-03-25,lee@acme.test
sam@acme.test,Sam Ito,Active,,
`;
const SARA = {
  person: { email: 'sara@acme.test', name: 'Šárka O’Neil' },
  status: 'departed',
  lastDay: '2026-03-25',
  manager: 'lee@acme.test',
};
const SAM = { person: { email: 'sam@acme.test', name: 'Sam Ito' }, status: 'present' };
const RECORDS = [
  { email: 'sara@acme.test', name: 'Šárka O’Neil', status: 'Terminated', lastDay: '2026-03-25', manager: SARA.manager },
  { Email: 'sam@acme.test', name: 'Sam Ito', status: 'Active', 'last-day': null },
];

describe('a file as people save it', () => {
  it.each<[string, string | Uint8Array]>([
    ['clean', CLEAN],
    ['Windows-1252', Buffer.from(CLEAN.replace('Š', '\x8a').replace('’', '\x92'), 'latin1')],
    ['UTF-16, big-endian', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
    ['a title that holds a heading', `[Confidential]\nName,Leavers report\n\n${CLEAN}`],
    ['a repeated header and a footer', `${CLEAN}${CLEAN.split('\n')[0]}\n,,,,\nTotal,2,,,\n`],
    ['Last, First', CLEAN.replace('Sam Ito', '"Ito, Sam"')],
    ['padding and placeholders', CLEAN.replace('Active,,', 'Active,N/A,-').replaceAll(',', ' ,\u00a0')],
    [
      "an HR system's headings",
      `Manager Email;Manager;Recovery Email;First Name;Surname;E-mail Address;Employee Status;Termination Date (dd/mm/yyyy)
lee@acme.test;Lee Park;s@home.test;Šárka;O’Neil;Sara@Acme.test;Terminated;25/03/2026
;;;Sam;Ito;Sam Ito <sam@acme.test>;Active;31/12/9999`,
    ],
    ['pasted from a chat', `\`\`\`json\n${JSON.stringify(RECORDS)}\n\`\`\`\n`],
    ['a JSON array', JSON.stringify(RECORDS)],
    ['a JSON wrapper', JSON.stringify({ name: 'Export', status: 'ok', errors: [], data: { employees: RECORDS } })],
    ['JSON lines', RECORDS.map((record) => JSON.stringify(record)).join('\r\n')],
  ])('%s', (_, content) => {
    expect(withoutLines(content)).toEqual([SARA, SAM]);
    expect(read(content).problems).toEqual([]);
  });

  it('gives the same people at their true lines, however the file is laid out', () => {
    const note = fc.string({ unit: fc.constantFrom('a', ' ', '"', 'é', ',', ';', '\t') });
    const layout = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t'),
      newline: fc.constantFrom('\n', '\r\n', '\r'),
      encoding: fc.constantFrom('utf8', 'utf16le'),
      quoted: fc.boolean(),
      titles: fc.subarray(['sep=;', 'Leavers, March', '']),
      order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
      rows: fc.array(fc.record({ note, gap: fc.nat(2), wraps: fc.boolean(), left: fc.boolean() })),
    });
    const property = fc.property(layout, ({ delimiter, newline, encoding, quoted, titles, order, rows }) => {
      const print = (cells: string[]) => stringify([order.map((index) => cells[index])], { delimiter, quoted });
      let text = [...titles, print(['WORK EMAIL', 'Status', 'Notes', "Manager's email"])].join('\n');
      const expected = rows.map(({ note, gap, wraps, left }, index) => {
        text += '\n'.repeat(gap);
        const [line, email] = [text.split('\n').length, `p${index}@acme.test`];
        text += print([email, left ? 'Terminated' : 'Active', wraps ? 'two\nlines' : note, 'lee@acme.test']);
        return { line, person: { email }, status: left ? 'departed' : 'present', manager: 'lee@acme.test' };
      });
      const bytes = Buffer.from(`\uFEFF${text.replaceAll('\n', newline)}`, encoding);
      expect(read(bytes)).toMatchObject({ rows: expected, problems: [] });
    });
    fc.assert(property, { seed: 5, numRuns: 150 });
  });

  it("reads one notice with the flags' own keys, and nested ones", () => {
    const notice = { github: '@dana', learned: '2026-03-01', manager: { name: 'Lee', email: 'lee@acme.test' } };
    expect(read(JSON.stringify(notice)).rows).toEqual([
      { line: 1, person: { github: 'dana' }, status: undefined, learned: '2026-03-01', manager: 'lee@acme.test' },
    ]);
  });

  it('prefers the headings in the settings', () => {
    const file = read('Email,Courriel,État\nx@home.test,dana@acme.test,Inactive\nx@home.test,,Active', {
      columns: { email: 'courriel', status: 'État' },
    });
    expect(file).toMatchObject({ rows: [{ person: { email: 'dana@acme.test' }, status: 'departed' }] });
    expect(file.problems).toMatchObject([{ line: 3 }]);
  });

  it('puts names in their spoken order', () => {
    expect(peopleIn('name\n"King, Ann, Jr."\n"Ann King, PhD"')).toEqual([
      { name: 'Ann King Jr.' },
      { name: 'Ann King PhD' },
    ]);
    expect(peopleIn('Employee,Email\n1042,ann@acme.test')).toEqual([{ email: 'ann@acme.test' }]);
    expect(peopleIn('Name,Surname\nAnn,King')).toEqual([{ name: 'Ann King' }]);
  });

  it.each([
    ['Status', 'INACTIVE', 'departed'],
    ['Status', 'Terminated - Voluntary', 'departed'],
    ['Status', 'Inactive - on leave', 'unknown'],
    ['Status', 'Not terminated', 'unknown'],
    ['Status', 'false', 'unknown'],
    ['Status', '', 'unknown'],
    ['Active?', 'No', 'departed'],
    ['Is active', 'TRUE', 'present'],
  ])('reads %s "%s" as %s', (heading, text, status) => {
    expect(read(`email,${heading}\ndana@acme.test,${text}`).rows).toMatchObject([{ status }]);
  });
});

describe('a bad row', () => {
  it.each([
    ['dana.acme.test,Dana,2026-03-25', '"email" holds no email address'],
    ['dana@acme.test,Dana,2026-02-30', 'last day "2026-02-30" is not a date'],
    ['dana@acme.test,Scully, Dana,2026-03-25', 'more cells than the header'],
    ['dana@acme.test,"Dana,2026-03-25', 'never closed'],
    [',,2026-03-25', 'no email, GitHub login or name'],
  ])('%s is reported with its line, and the rest go on', (row, message) => {
    for (const name of ['Bo', '"Li, Bo"']) {
      const file = read(`email,name,last day\na@acme.test,Al,\n${row}\nc@acme.test,Cy,\nb@acme.test,${name},\n`);
      expect(file.problems).toEqual([{ line: 3, message: expect.stringContaining(message) }]);
      expect(file.rows.map((it) => it.line)).toEqual([2, 4, 5]);
    }
  });

  it('has its line in JSON too', () => {
    for (const text of ['[{"name": "Al"},\n\n7,\n{"name": "Bo"}]', '{"name": "Al"}\n\n{"name": \n{"name": "Bo"}']) {
      expect(read(text)).toMatchObject({ rows: [{ line: 1 }, { line: 4 }], problems: [{ line: 3 }] });
    }
  });
});

describe('a file that cannot be trusted', () => {
  it.each([
    ['', 'peopleFiles.columns'],
    ['Manager Email,Status\nlee@acme.test,Terminated', 'no heading for an email'],
    ['[{"id": 1}]', 'no heading for an email'],
    ['email,Situation\nsam@acme.test,Active', '"Situation" may be one'],
    ['email,Deleted at\nsam@acme.test,\nlee@acme.test,2026-01-30', '"Deleted at" may be one'],
    ['mail,userAccountControl\nsam@acme.test,512', '"userAccountControl" may be one'],
    ['email,Payroll Status\nsam@acme.test,A', 'peopleFiles.columns.status'],
    ['[{"email": "sam@acme.test", "terminated": false}]', '"terminated" may be one'],
    ['{"staff": [{"name": "Al"}], "leavers": [{"name": "Bo"}]}', 'more than one place'],
    ['{"email": "al@acme.test", "reports": [{"name": "Bo"}]}', 'more than one place'],
    ['[\n{"name": "Al"},\n{"name": "B', 'people.csv:3: this is not valid JSON'],
    ['['.repeat(100_000), 'nested too deeply'],
  ])('%# is refused with its cause', (content, message) => {
    expect(() => read(content)).toThrow(message);
  });

  it('never crashes the reader', () => {
    const pieces = ['email', '"name"', 'last day', 'a@b.c', '3/4/26', ...',;\t\n"{}[]:\0 '];
    const property = fc.property(
      fc.array(fc.constantFrom(...pieces), { size: 'medium' }),
      fc.boolean(),
      (parts, csv) => {
        try {
          const file = read((csv ? 'email,name\n' : '') + parts.join(''));
          for (const row of file.rows) expect(row.person).not.toEqual({});
        } catch (error) {
          expect(error).toBeInstanceOf(LapseError);
        }
      },
    );
    fc.assert(property, { seed: 5, numRuns: 500 });
  });

  it('is refused when missing or over 50 MB', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lapse-people-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'people.csv');
    await expect(readPeopleFile(path, { columns: {} })).rejects.toThrow(`Cannot read ${path}`);
    writeFileSync(path, CLEAN);
    expect((await readPeopleFile(path, { columns: {} })).rows).toHaveLength(2);
    truncateSync(path, 50 * 1024 * 1024 + 1);
    await expect(readPeopleFile(path, { columns: {} })).rejects.toThrow('over the limit of 50 MB');
  });
});
