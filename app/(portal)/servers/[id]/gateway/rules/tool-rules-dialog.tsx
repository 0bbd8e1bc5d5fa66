'use client';

import { Plus } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { linesOf, textOf } from '@/components/forms/form-text';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import {
  ARGUMENT_KINDS,
  rulesOfTool,
  type ArgumentKind,
  type ArgumentRule,
  type GatewayRules,
  type RulesView,
} from '@/lib/gateway/rules/schemas';
import { describeTool, KIND_WORDS } from './rule-words';
import { RulesDialog } from './rules-dialog';

const NEW_RULE: ArgumentRule = { argument: '', kind: 'id', allow: [], required: false };

function ArgumentFields({
  row,
  rule,
  names,
  onRemove,
}: {
  row: number;
  rule: ArgumentRule;
  names: string;
  onRemove: () => void;
}): ReactNode {
  const [kind, setKind] = useState(rule.kind);
  const { example } = KIND_WORDS[kind];
  return (
    <div className="grid gap-3 rounded-md border p-3 sm:grid-cols-2">
      <Field label="Argument">
        <Input name={`argument-${row}`} list={names} required autoComplete="off" defaultValue={rule.argument} />
      </Field>
      <Field label="Must be">
        <Select name={`kind-${row}`} value={kind} onChange={(event) => setKind(event.target.value as ArgumentKind)}>
          {ARGUMENT_KINDS.map((one) => (
            <option key={one} value={one}>
              {KIND_WORDS[one].label}
            </option>
          ))}
        </Select>
      </Field>
      {example && (
        <>
          <Field label="Allowed, one on each line" className="sm:col-span-2">
            <Textarea
              name={`allow-${row}`}
              rows={2}
              placeholder={example}
              className="font-mono text-xs"
              defaultValue={rule.allow.join('\n')}
            />
          </Field>
          <Checkbox name={`required-${row}`} label="Refuse a call that leaves it out" defaultChecked={rule.required} />
        </>
      )}
      <Button size="sm" variant="ghost" className="justify-self-end sm:col-start-2" onClick={onRemove}>
        Remove
      </Button>
    </div>
  );
}

export function ToolRulesDialog({
  view,
  tool,
  onClose,
}: {
  view: RulesView;
  tool: string;
  onClose: () => void;
}): ReactNode {
  const saved = rulesOfTool(view.rules, tool);
  const [rows, setRows] = useState((saved?.arguments ?? []).map((rule, row) => ({ row, rule })));
  const names = useId();

  function read(form: FormData): Partial<GatewayRules> {
    const [fields, hold] = [linesOf(textOf(form, 'outputFields')), textOf(form, 'hold')];
    const own = {
      tool,
      arguments: rows.map(({ row }) => ({
        argument: textOf(form, `argument-${row}`),
        kind: textOf(form, `kind-${row}`) as ArgumentKind,
        allow: linesOf(textOf(form, `allow-${row}`)),
        required: form.has(`required-${row}`),
      })),
      outputFields: fields.length > 0 ? fields : null,
      cost: Number(textOf(form, 'cost')),
      hold: hold === 'null' ? null : hold === 'true',
    };
    return {
      tools: [...view.rules.tools.filter((one) => one.tool !== tool), ...(describeTool(own).length > 0 ? [own] : [])],
    };
  }

  return (
    <RulesDialog title={`Rules for ${tool}`} {...{ view, read, onClose }}>
      <datalist id={names}>
        {view.tools
          .find(({ name }) => name === tool)
          ?.arguments.map((name) => (
            <option key={name} value={name} />
          ))}
      </datalist>
      {rows.map(({ row, rule }) => (
        <ArgumentFields
          key={row}
          {...{ row, rule, names }}
          onRemove={() => setRows(rows.filter((one) => one.row !== row))}
        />
      ))}
      <Button onClick={() => setRows([...rows, { row: (rows.at(-1)?.row ?? 0) + 1, rule: NEW_RULE }])}>
        <Plus aria-hidden />
        Restrict an argument
      </Button>
      <Field
        label="Output fields, one on each line"
        optional
        hint="Such as items.id. With any listed, the rest of a result is withheld."
      >
        <Textarea
          name="outputFields"
          rows={2}
          className="font-mono text-xs"
          defaultValue={saved?.outputFields?.join('\n')}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Waits for a person">
          <Select name="hold" defaultValue={String(saved?.hold ?? null)}>
            <option value="null">If it is irreversible</option>
            <option value="true">Always</option>
            <option value="false">Never</option>
          </Select>
        </Field>
        <Field label="Cost of a call">
          <Input name="cost" type="number" min={0} step="any" defaultValue={saved?.cost ?? 0} />
        </Field>
      </div>
    </RulesDialog>
  );
}
