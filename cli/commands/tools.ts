import { listTools } from '../../workers/core/inspect/tools.ts';
import { clip } from '../../workers/core/text.ts';
import { defineCommand, EXIT } from '../command.ts';
import { print, printJson } from '../output/layout.ts';
import { printable } from '../output/style.ts';
import { toolDetailLines, toolsLines } from '../output/tools.ts';
import { endpointOption, gradeOption, outcomeOf, outputOptions, startVisit, targetOf, visitOptions } from '../visit.ts';
import { warmUp } from '../warm-up.ts';

export const command = defineCommand({
  operands: '<store>',
  description: "Lists a store's tools, and grades how well each schema tells a model what to send.",
  options: {
    tool: { value: 'NAME', help: 'Show only this tool, with its input schema and every finding' },
    ...endpointOption,
    ...gradeOption,
    ...outputOptions,
    ...visitOptions,
  },
  examples: [
    'cartwright tools flower-shop.local',
    'cartwright tools flower-shop.local --tool search_catalog',
    'cartwright tools --endpoint http://localhost:3000/mcp --json',
  ],
  async run(values, [domain]) {
    const target = targetOf(domain, values.endpoint);
    const { requestContext, fields } = await startVisit(values, warmUp);
    const reply = await listTools({ ...target, transport: values.transport, ...fields }, requestContext);
    if (values.tool === undefined || !reply.ok) {
      if (values.json) printJson(reply);
      else print(toolsLines(reply, values.verbose));
      return outcomeOf(reply, reply.quality?.grade, values['min-grade']);
    }
    const tool = reply.tools.find(({ name }) => name === values.tool);
    if (!tool) {
      const names = clip(reply.tools.map(({ name }) => name).join(', ') || 'none', 1000);
      print([printable(`The store lists no tool "${values.tool}". It lists ${names}.`)], process.stderr);
      return EXIT.storeFailed;
    }
    if (values.json) printJson({ ...reply, tools: [tool] });
    else print(toolDetailLines(tool));
    return outcomeOf(reply, tool.quality.grade, values['min-grade']);
  },
});
