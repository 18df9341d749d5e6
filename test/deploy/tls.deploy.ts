import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { expect, inject, test } from 'vitest';
import { freePort } from '../../temporal-config/ports.js';
import { launch, scratch } from '../support/processes.js';
import { LEAVER } from '../support/sample.js';
import { localStage } from '../support/stage.js';

test("the worker and the commands reach Temporal over mTLS, and the SDK's metrics are served", async (t) => {
  const { root } = scratch(t);
  const [key, cert] = [join(root, 'key.pem'), join(root, 'cert.pem')];
  const subject = [
    '-subj',
    '/CN=localhost',
    '-addext',
    'subjectAltName=DNS:localhost',
    '-addext',
    'basicConstraints=critical,CA:FALSE',
  ];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'pipe',
  });

  const [host, port] = inject('temporal').address.split(':');
  const tls = {
    key: readFileSync(key),
    cert: readFileSync(cert),
    ca: readFileSync(cert),
    requestCert: true,
    ALPNProtocols: ['h2'],
  };
  const front = createServer(tls, (socket) => pipeline(socket, connect(Number(port), host), socket, () => {}));
  t.onTestFinished(() => void front.close());
  await once(front.listen(0, '127.0.0.1'), 'listening');

  const anonymous = {
    TEMPORAL_ADDRESS: `127.0.0.1:${(front.address() as AddressInfo).port}`,
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: cert,
  };
  const env = { ...anonymous, TEMPORAL_TLS_CLIENT_CERT_PATH: cert, TEMPORAL_TLS_CLIENT_KEY_PATH: key };
  const sdkMetricsPort = await freePort();
  const s = await localStage(t, { env, worker: false, settings: { http: { port: 0, sdkMetricsPort } } });
  await s.spawn('worker').saying('Ready');
  expect((await s.lapse('offboard', '--email', LEAVER.email)).stdout).toContain('dispatch: clock started');
  expect(await launch(['status'], s.root, anonymous).done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('TLS'),
  });
  expect(await (await fetch(`http://127.0.0.1:${sdkMetricsPort}/metrics`)).text()).toContain(
    'temporal_workflow_completed',
  );
});
