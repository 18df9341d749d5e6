/** From a people file to what each page gets, by `lapse offboard --file` and by the review. */
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toNotice } from '../../../client/notice.js';
import { Ledger } from '../../../lifecycle/ledger.js';
import { admit } from '../../../lifecycle/notices.js';
import { hrDirectory } from '../../../services/hr-files/directory.js';
import { parsePeople } from '../../../services/hr-files/file.js';
import { leaversIn, refuseIfDirectory } from '../../../services/hr-files/leavers.js';
import { registerOf } from '../../register/in-memory.js';
import { scratch } from '../../support/processes.js';
import { page, pathOf } from '../../support/sample.js';

const TODAY = '2027-03-01';
const textOf = (content: unknown) => (typeof content === 'string' ? content : JSON.stringify(content));
const read = (content: unknown) => parsePeople(Buffer.from(textOf(content)), 'people', { columns: {} }, TODAY);

function outcome(owner: string, content: unknown) {
  const { register, config } = registerOf({ [pathOf('dispatch')]: page({ owner: `${owner}, Routing` }) });
  const { leavers, problems } = leaversIn(read(content), TODAY);
  const notices = leavers.map(({ person }) => toNotice(person, 'a file', 0));
  const { outcomes } = admit(
    { register, settings: config, ledger: new Ledger(), now: 1 },
    { id: 'file', at: 1, feed: 'file', notices },
  );
  const outcome = outcomes.find(({ result }) => result === 'started') ?? outcomes[0];
  return outcome?.result ?? (problems.length > 0 ? 'reported' : 'nothing');
}

async function review(person: object, content: unknown) {
  const { root } = scratch({ onTestFinished }, { people: textOf(content) });
  return (await hrDirectory(join(root, 'people'), { columns: {} }, () => TODAY).open())(person);
}

const MARA = 'Mara Holm (mara@acme.test)';
const scim = (userName: string, emails: string[], givenName: string) => ({
  Resources: [
    { userName, name: { givenName, familyName: 'Holm' }, emails: emails.map((value) => ({ value })), active: false },
  ],
});

test.each<[string, unknown]>([
  ['SCIM, as the sign-in name', scim('mara@acme.test', [], 'Marianne')],
  ['SCIM, as a second email', scim('mholm', ['m@home.test', 'mara@acme.test'], 'Marianne')],
  ['ADP', 'Legal Name,Work Contact: Work Email,Position Status\n"Holm, Marianne",mara@acme.test,Terminated'],
  ["Entra's sign-in name", 'userPrincipalName,mail,accountEnabled\nmara@acme.test,mh@acme.test,False'],
  [
    'proxy addresses',
    'mail,proxyAddresses,accountEnabled\nmh@acme.test,SMTP:mh@acme.test+smtp:mara@acme.test+x500:/o=a,False',
  ],
  [
    "Okta's second email",
    [{ status: 'DEPROVISIONED', profile: { login: 'mh', email: 'mh@acme.test', secondEmail: 'mara@acme.test' } }],
  ],
  ['a user name', 'Username,Employee Email,Status\nmara@acme.test,mh@acme.test,Inactive'],
  ['a login column', 'Email,Login ID,Status\nmb@acme.test,mara@acme.test,Inactive'],
  ['two in one cell', 'email,status\n"mh@acme.test; mara@acme.test",Inactive'],
  ['the name', 'Employee,Status\nMarianne Holm <mara@acme.test>,Inactive'],
])("an address in %s is the leaver's", async (_, content) => {
  expect(outcome('mara@acme.test', content)).toBe('started');
  expect(await review({ email: 'mara@acme.test' }, content)).toMatchObject({ standing: 'departed' });
});

test.each(['Manager Email', 'Secondary Approver Email', 'Stakeholder Email', 'Contact Email'])(
  '%s is not',
  (heading) => {
    expect(outcome(MARA, `Email,${heading},Status\nlee@acme.test,mara@acme.test,Inactive`)).toBe('nothing');
  },
);

test("a namesake's address keeps the name from deciding", () => {
  expect(outcome(MARA, scim('mara.holm2@acme.test', [], 'Mara'))).toBe('possible-match');
  const oneRowStrays = 'Name,Email,Courriel,Status\nLee Park,lee@acme.test,,Active\nMara Holm,,mh2@acme.test,Inactive';
  expect(outcome(MARA, oneRowStrays)).toBe('reported');
});

test.each<[unknown, string]>([
  ['Name,Courriel,Status\nMara Holm,mh2@acme.test,Inactive', 'Courriel'],
  ['Name,Email,Home Email,Status\nMara Holm,,mh@home.test,Inactive', 'Home Email'],
  [[{ name: 'Mara Holm', status: 'Terminated', contacts: [{ uri: 'mh2@acme.test' }] }], 'contacts.uri'],
])('a file whose addresses are not recognised is refused: %#', (content, heading) => {
  expect(() => read(content)).toThrow(new RegExp(`people has addresses under "${heading}".*peopleFiles.columns.email`));
});

test('a closed second account starts only a page that gives its address', async () => {
  const file = 'Name,Email,Status\nMara Holm,mara.ext@acme.test,Terminated\nMara Holm,mara@acme.test,Active';
  const owners = ['Mara Holm', MARA, 'Mara Holm (mara.ext@acme.test)'];
  expect(owners.map((owner) => outcome(owner, file))).toEqual(['possible-match', 'possible-match', 'started']);
  expect(await review({ name: 'Mara Holm' }, file)).toMatchObject({ standing: 'present' });
});

test("an address that an active row holds too is a rehire's, or else is shown to a person", async () => {
  const file = (name: string) =>
    `Name,Email,Aliases,Status\nMara Holm,mara@acme.test,,Inactive\n${name},new@acme.test,mara@acme.test,Active`;
  expect([outcome(MARA, file('Mara Holm')), outcome(MARA, file('Mara Berg'))]).toEqual(['nothing', 'reported']);
  expect(outcome(MARA, file('Lee Park'))).toBe('started');
  expect(await review({ email: 'mara@acme.test' }, file('Mara Holm'))).toMatchObject({ standing: 'present' });
  expect(await review({ email: 'mara@acme.test' }, file('Lee Park'))).toMatchObject({ standing: 'unknown' });
});

test.each([
  ['Hire Date,Termination Date,Rehire Date', '2019-01-07,2023-03-31,2025-06-02', 'reported'],
  ['Status,Start Date,Last Day', 'Terminated,2025-06-02,2023-03-31', 'reported'],
  ['Last Day,Hire Date (Most Recent)', '2023-03-31,2025-06-02', 'reported'],
  ['Last Day,Reinstatement Date', '2023-03-31,2025-06-02', 'reported'],
  ['Last Day,Re-employment Date', '2023-03-31,2025-06-02', 'reported'],
  ['Status,Hire Date', 'Inactive,2027-04-01', 'reported'],
  ['Status,Last Day,Rehire', 'Inactive,2023-03-31,No', 'started'],
  ['Start Date,Last Day', '03/04/2023,2023-03-31', 'reported'],
  ['Start Date,Last Day', '03/04/2019,2023-03-31', 'started'],
  ['Rehire Date,Termination Date', '2025-06-02,2026-12-31', 'started'],
  ['Rehire Eligibility Date,Termination Date', '2027-12-31,2026-12-31', 'started'],
])('with %s as %s, the row is %s', (headings, cells, expected) => {
  expect(outcome(MARA, `Email,${headings}\nmara@acme.test,${cells}`)).toBe(expected);
});

test('the review does not take a rehire for a leaver', async () => {
  const file =
    'Email,Status,Last Day,Rehire Date\nmara@acme.test,Terminated,2023-03-31,2025-06-02\nlee@acme.test,Active,,';
  expect(await review({ email: 'mara@acme.test' }, file)).toMatchObject({ standing: 'unknown' });
});

test.each([
  'Email,Last Day Worked,Termination Date\nmara@acme.test,2023-03-31,2027-04-30',
  'Email,Last Day\nmara@acme.test,2027-04-30\nMARA@acme.test,2023-03-31',
])('of two last days the later counts: %#', (file) => {
  expect(new Set(leaversIn(read(file), TODAY).leavers.map(({ lastDay }) => lastDay))).toEqual(new Set(['2027-04-30']));
});

test('a file with no sign of leaving may be a staff directory, unless it holds only what a notice does', () => {
  const refuse = (file: string) => () => refuseIfDirectory('people', read(file));
  expect(refuse('Name,Email,Department\nMara Holm,mara@acme.test,Routing')).toThrow(
    /staff directory.*"Department".*--confirm/,
  );
  expect(refuse('Email,Hire Date\nmara@acme.test,2019-01-07')).toThrow('staff directory');
  expect(refuse('Name,Email,Manager,\nMara Holm,mara@acme.test,Lee Park,')).not.toThrow();
  expect(refuse('Email,Department,Last Day\nmara@acme.test,Routing,2027-01-29')).not.toThrow();
});

test("HR's words for why somebody left never leave the reader", async () => {
  const file = `Email,Status,Employment Status,Last Day
a@acme.test,Terminated - Involuntary,,
b@acme.test,Dismissed (involuntary),,
c@acme.test,Terminated - Involuntary,Active,
d@acme.test,Terminated,,involuntary 2027-01-29
involuntary,Terminated,,`;
  const answers = await Promise.all([...'abcd'].map((who) => review({ email: `${who}@acme.test` }, file)));
  expect(answers.map(({ standing }) => standing)).toEqual(['departed', 'unknown', 'unknown', 'unknown']);
  expect(JSON.stringify([answers, read(file), leaversIn(read(file), TODAY)])).not.toMatch(
    /involuntary|dismissed|terminated/i,
  );
});

test.each([
  [
    'Timestamp,Email Address,Employee Name,Work Email,Last Day\n2027-01-02,mara@acme.test,Tim Vogt,tim@acme.test,2027-01-29',
    'nothing',
  ],
  [
    'Completion time,Email,Name,Leaver name,Leaver email,Last day\n2027-01-02,mara@acme.test,Mara Holm,Tim Vogt,tim@acme.test,2027-01-29',
    'nothing',
  ],
  ['Employee Email,Email,Last Day\ntim@acme.test,mara@acme.test,2027-01-29', 'nothing'],
  ['Zeitstempel,Email,Work Email,Last Day\n02.01.2027 09:14:02,mara@acme.test,tim@acme.test,2027-01-29', 'nothing'],
  ['Timestamp,Username,Work Email,Last Day\n2027-01-02,mara@acme.test,tim@acme.test,2027-01-29', 'nothing'],
  [
    'displayName,mail,otherMails,accountEnabled\nMara Holm (admin),adm@acme.test,mara@acme.test,False',
    'possible-match',
  ],
  ['Email,Status\ntim@acme.test (forward to mara@acme.test),Inactive', 'reported'],
  ['displayName,mail,otherMails,accountEnabled\nBuild Robot,build@acme.test,mara@acme.test,False', 'possible-match'],
])("somebody else's address in a leaver's row starts no clock: %#", (file, expected) => {
  expect(outcome(MARA, file)).toBe(expected);
});

test('an address that two people give links neither to the other', () => {
  const file = (other: string) =>
    `Email,Personal Email,Status,Last Day\nmara@acme.test,holms@home.test,Terminated,2027-01-29\nper@acme.test,holms@home.test,${other}`;
  for (const other of ['Active,', 'Terminated,2027-12-31'])
    expect(leaversIn(read(file(other)), TODAY).leavers[0]).toMatchObject({ line: 2, lastDay: '2027-01-29' });
});

test.each([
  ['Mara Holm,ext@acme.test,Terminated\nMara J. Holm,mh@acme.test,Active', 'possible-match', 'unknown'],
  ['Mara Holm,ext@acme.test,Terminated\nMara Holm (On Leave),mh@acme.test,Active', 'possible-match', 'unknown'],
  ['Mara Holm (admin),adm@acme.test,Terminated', 'possible-match', 'unknown'],
  ['Mara Holm (Terminated - Involuntary),mh@acme.test,Terminated', 'started', 'departed'],
])('a page that gives only the name, and the rows %j', async (rows, expected, standing) => {
  const file = `Worker,Email,Status\n${rows}`;
  expect(outcome('Mara Holm', file)).toBe(expected);
  expect(await review({ name: 'Mara Holm' }, file)).toMatchObject({ standing });
  expect(JSON.stringify(read(file))).not.toMatch(/involuntary|leave/i);
});

test("the name that Microsoft's form records is not the leaver's", () => {
  const file =
    'ID,Begintijd,Tijd van voltooien,E-mail,Name,Work Email,Last Day\n1,2.1.27 9:14,2.1.27 9:15,mara@acme.test,Mara Holm,tim@acme.test,2027-01-29';
  expect([outcome('Mara Holm', file), outcome('tim@acme.test', file)]).toEqual(['nothing', 'started']);
});

test("a form whose only address may be its sender's is refused, until the settings name that column", () => {
  const file = 'Timestamp,Email Address,Who is leaving?,Last Day\n2027-01-02,mara@acme.test,Tim Vogt,2027-01-29';
  expect(() => read(file)).toThrow(/"Email Address" may be whoever filled it in/);
  const { rows } = parsePeople(Buffer.from(file), 'people', { columns: { email: 'Email Address' } }, TODAY);
  expect(rows).toMatchObject([{ person: { email: 'mara@acme.test' } }]);
});

test('a note beside a last name may mark a second account too', () => {
  const file = 'First Name,Last Name,Email,Status\nMara,Holm (Admin),adm@acme.test,Inactive';
  expect([outcome('Mara Holm', file), outcome('adm@acme.test', file)]).toEqual(['possible-match', 'started']);
});

test("a closed robot's contact is no leaver", () => {
  const file =
    'displayName,mail,otherMails,accountEnabled\nBuild Robot,build@acme.test,mara@acme.test,False\nMara Holm,mara@acme.test,,True';
  expect([outcome('mara@acme.test', file), outcome('build@acme.test', file)]).toEqual(['nothing', 'started']);
});

test('an address that has been handed on hides no leaver, where no names can be compared', async () => {
  const file = 'Email,Aliases,Status\nmara@acme.test,,Inactive\nlee@acme.test,mara@acme.test,Active';
  expect(outcome(MARA, file)).toBe('reported');
  expect(await review({ email: 'mara@acme.test' }, file)).toMatchObject({ standing: 'unknown' });
});

test('a second account that is still open hides no leaver', () => {
  const file =
    'Name,Email,Other Mails,Status\nMara Holm,mara@acme.test,,Inactive\nMara Holm (admin),adm@acme.test,mara@acme.test,Active';
  expect(outcome(MARA, file)).toBe('started');
});

test.each([
  ['Mara Holm', 'Name,Email,Status\nMara Berg,mara.holm@acme.test,Inactive'],
  ['Bill Smith (@bsmith)', 'Name,Email,Status\nWilliam Smith,bill.smith@acme.test,Inactive'],
  ['Bill Smith', 'displayName,givenName,surname,mail,accountEnabled\nBill Smith,William,Smith,ws@acme.test,False'],
  ['David Chen', 'First Name,Last Name,Preferred Name,Email,Status\nWei,Chen,David,wc@acme.test,Inactive'],
  [
    'mh@acme.test',
    'displayName,mail,proxyAddresses,accountEnabled\nMara Berg (she/her),mb@acme.test,smtp:mh@acme.test,False',
  ],
  ['Þóra Jónsdóttir', 'Name,Status\nThora Jonsdottir,Inactive'],
  ['Đorđe Petrović', 'Name,Status\nDjordje Petrovic,Inactive'],
  ['Cai Müller', 'Name,Status\nCai Mueller Jr.,Inactive'],
])('%s may be meant by a name or an address that decides nothing', (owner, file) => {
  expect(outcome(owner, file)).toBe('possible-match');
});

test("an active row's display name is a namesake too, and a note behind a dash is not kept", async () => {
  const file = `displayName,givenName,surname,mail,accountEnabled
Bill Smith,William,Smith,ws@acme.test,True
Bill Smith - Dismissed,Bill,Smith,adm@acme.test,False`;
  expect(outcome('Bill Smith', file)).toBe('possible-match');
  expect(await review({ name: 'Bill Smith' }, file)).toMatchObject({ standing: 'unknown' });
  expect(JSON.stringify(read(file))).not.toContain('Dismissed');
});

test.each([
  ['Mara Holm', 'nothing', 'present'],
  ['Mara Berg', 'reported', 'unknown'],
])('a personal address links a closed row to the active row of %s', async (name, expected, standing) => {
  const file = `Name,Email,Personal Email,Status\nMara Holm,ext@acme.test,mh@home.test,Inactive\n${name},new@acme.test,mh@home.test,Active`;
  expect(outcome('ext@acme.test', file)).toBe(expected);
  for (const person of [{ email: 'ext@acme.test' }, { name: 'Mara Holm' }])
    expect(await review(person, file)).toMatchObject({ standing });
});
