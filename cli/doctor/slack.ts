import type { WebClient } from '@slack/web-api';
import { parse } from 'yaml';
import { senderOf } from '../../activities/compose.js';
import { LapseError } from '../../config/errors.js';
import type { Config } from '../../config/schema.js';
import type { Register } from '../../register/register.js';
import { type ChannelIds, channelFinder, ownChannels } from '../../services/slack/channels.js';
import { checkAppToken, createSlackClient } from '../../services/slack/client.js';
import { explainSlackError } from '../../services/slack/errors.js';
import { slackManifest } from '../../services/slack/manifest.js';
import { after, checking, type Result } from './result.js';

const MOST_CHANNELS = 50;

export async function examineSlack(
  config: Config,
  env: NodeJS.ProcessEnv,
  register: Promise<Register | undefined>,
): Promise<Result[]> {
  const { slack, pages } = config;
  if (!slack) return [{ check: 'Slack', result: 'warn', detail: "Not set up, so messages go to the worker's output." }];
  const signIn = async () => {
    const web = createSlackClient(slack.apiUrl, env);
    return { web, caller: await web.auth.test().catch(explainSlackError) };
  };
  return after('Slack', signIn, async ({ web, caller }) => {
    const eligible = [...((await register)?.pages.values() ?? [])].filter((page) => page.eligible);
    const counterparts = [
      ...new Set(eligible.flatMap(({ slug, owner }) => pages[slug]?.channel ?? owner.channel ?? [])),
    ];
    let listing: Promise<ChannelIds> | undefined;
    const channelId = channelFinder(() => {
      listing ??= ownChannels(web);
      return listing;
    });
    const check = (address: string) => membership(web, address, channelId);
    return Promise.all([
      checking('Slack', async () => {
        const granted = caller.response_metadata?.scopes;
        const lacking = granted ? neededScopes().filter((scope) => !granted.includes(scope)) : [];
        if (lacking.length > 0)
          throw new LapseError(`The app lacks ${lacking.join(', ')}. Install it again from its manifest.`);
        return `Signed in to ${caller.team}. Messages call your service ${senderOf(config, await register).service}`;
      }),
      checking('Squad channel', () => check(slack.channel)),
      checking('Work requests', async () =>
        slack.workRequests
          ? check(slack.workRequests)
          : { warn: 'Set slack.workRequests, or pull requests are raised in their threads alone.' },
      ),
      checking('Counterparts', async () => {
        const checked = counterparts.slice(0, MOST_CHANNELS);
        const faults: string[] = [];
        for (const channel of checked) await check(channel).catch((error: Error) => faults.push(error.message));
        return faults.length > 0
          ? { warn: faults.join(' ') }
          : `Can post in ${checked.length} of ${counterparts.length} channels`;
      }),
      checking('Claim button', async () => {
        if (env.SLACK_APP_TOKEN) return checkAppToken(slack.apiUrl, env.SLACK_APP_TOKEN).then(() => 'By Socket Mode');
        return env.SLACK_SIGNING_SECRET
          ? 'By signed requests to /v1/slack'
          : { warn: 'It needs SLACK_APP_TOKEN or SLACK_SIGNING_SECRET on the worker.' };
      }),
    ]);
  });
}

function neededScopes(): string[] {
  return parse(slackManifest()).oauth_config.scopes.bot;
}

async function membership(
  web: WebClient,
  address: string,
  channelId: (address: string) => Promise<string>,
): Promise<string> {
  const look = async () => web.conversations.info({ channel: await channelId(address) });
  const { channel } = await look()
    .catch(explainSlackError)
    .catch((error: Error) => Promise.reject(new LapseError(`${address}: ${error.message}`)));
  if (channel?.is_archived) throw new LapseError(`#${channel.name} is archived.`);
  if (!channel?.is_member) throw new LapseError(`Invite the app to #${channel?.name}.`);
  return `#${channel.name}`;
}
