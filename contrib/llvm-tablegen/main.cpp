// Writes MODELS/ARCH/MODEL/tablegen.tsv: which SchedWrite or InstRW in LLVM's .td files each
// scheduling class comes from. LLVM's compiled tables have forgotten that.
//
//   llvm-tablegen --models contrib/models --arch x86_64 -I include -I lib/Target/X86 X86.td
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TableGen/Error.h>
#include <llvm/TableGen/Main.h>
#include <llvm/TableGen/Record.h>

#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

using namespace llvm;

namespace
{

cl::opt<std::string> models_folder("models", cl::desc("The folder of the models"), cl::Required);
cl::opt<std::string> arch("arch", cl::desc("The architecture's folder in it"), cl::Required);

using Records = std::vector<const Record *>;
using Row = std::vector<std::string>;
// One instruction of each class, by the class's number. A class's instructions share their InstRW.
using Classes = std::map<unsigned, const Record *>;

std::vector<Row> read_table(const std::string &name)
{
    std::ifstream in(models_folder + "/" + name);
    std::vector<Row> rows;
    std::string line;

    if (!std::getline(in, line))
        PrintFatalError("cannot read " + models_folder + "/" + name);
    while (std::getline(in, line)) {
        SmallVector<StringRef> fields;
        StringRef(line).split(fields, '\t');
        rows.emplace_back(fields.begin(), fields.end());
    }
    return rows;
}

void add_word(std::string &list, StringRef word)
{
    list += (list.empty() ? "" : " ") + word.str();
}

// Where a person wrote it: for a record from a multiclass, the outermost defm.
std::string place_of(const Record *record)
{
    const SMLoc at = record->getLoc().back();
    const MemoryBuffer *file = SrcMgr.getMemoryBuffer(SrcMgr.FindBufferContainingLoc(at));

    return sys::path::filename(file->getBufferIdentifier()).str() + ":" +
           std::to_string(SrcMgr.FindLineNumber(at));
}

// Adds the classes that (instrs ...) or (instregex ...) selects.
void select_classes(const Init *selector, const Classes &classes, std::set<unsigned> &selected)
{
    if (const auto *dag = dyn_cast<DagInit>(selector)) {
        for (const Init *argument : dag->getArgs())
            select_classes(argument, classes, selected);
    } else if (const auto *pattern = dyn_cast<StringInit>(selector)) {
        const Regex regex("^(" + pattern->getValue().str() + ")");
        for (const auto &[number, instruction] : classes)
            if (regex.match(instruction->getName()))
                selected.insert(number);
    } else {
        for (const auto &[number, instruction] : classes)
            if (instruction == cast<DefInit>(selector)->getDef())
                selected.insert(number);
    }
}

class ModelTable
{
public:
    ModelTable(const RecordKeeper &records, const Record *model) : records(records), model(model)
    {
        for (const Record *costs : own("WriteRes"))
            definitions[costs->getValueAsDef("WriteType")] = costs;
        for (const Record *alias : own("SchedAlias"))
            definitions[alias->getValueAsDef("MatchRW")] = alias;
        rows.insert("model\t" + model->getName().str() + "\t" + place_of(model) + "\t\t\t");
    }

    void add_classes(Classes classes)
    {
        std::map<Records, std::set<unsigned>> defaults;

        for (const Record *override : own("InstRW")) {
            std::set<unsigned> selected;
            select_classes(override->getValueAsDag("Instrs"), classes, selected);
            add_list("override", place_of(override),
                     override->getValueAsListOfDefs("OperandReadWrites"), selected);
            for (const unsigned number : selected)
                classes.erase(number);
        }
        for (const auto &[number, instruction] : classes)
            if (!instruction->isValueUnset("SchedRW"))
                defaults[instruction->getValueAsListOfDefs("SchedRW")].insert(number);
        for (const auto &[list, numbers] : defaults)
            add_list("default", "", list, numbers);
    }

    void write(const std::string &path) const
    {
        std::ofstream out(path);

        out << "kind\tname\tplace\tuses\treads\tclasses\n";
        for (const std::string &row : rows)
            out << row << '\n';
        if (!out.flush())
            PrintFatalError("cannot write " + path);
    }

private:
    const RecordKeeper &records;
    const Record *model;
    std::map<const Record *, const Record *> definitions; // of writes: a WriteRes or a SchedAlias
    std::map<const Record *, bool> supported;             // of the writes that were visited
    std::set<std::string> rows;

    Records own(StringRef kind) const
    {
        Records found;

        for (const Record *record : records.getAllDerivedDefinitions(kind))
            if (!record->isValueUnset("SchedModel") && record->getValueAsDef("SchedModel") == model)
                found.push_back(record);
        return found;
    }

    void add_list(const std::string &kind, const std::string &place, const Records &list,
                  const std::set<unsigned> &classes)
    {
        std::string writes, reads, numbers;

        for (const Record *item : list) {
            if (classes.empty() || (item->isSubClassOf("SchedWrite") && !add_write(item)))
                return;
            add_word(item->isSubClassOf("SchedWrite") ? writes : reads, item->getName());
        }
        for (const unsigned number : classes)
            add_word(numbers, std::to_string(number));
        if (!writes.empty())
            rows.insert(kind + "\t\t" + place + "\t" + writes + "\t" + reads + "\t" + numbers);
    }

    // The kind of a write, and the resources or other writes that it stands for.
    static std::pair<const char *, Records> describe(const Record *definition)
    {
        Records cases;

        if (definition->isSubClassOf("SchedAlias"))
            return {"alias", {definition->getValueAsDef("AliasRW")}};
        if (definition->isSubClassOf("ProcWriteResources"))
            return {definition->isSubClassOf("WriteRes") ? "write" : "private",
                    definition->getValueAsListOfDefs("ProcResources")};
        if (definition->isSubClassOf("WriteSequence"))
            return {"sequence", definition->getValueAsListOfDefs("Writes")};
        if (!definition->isSubClassOf("SchedWriteVariant"))
            return {nullptr, {}};
        for (const Record *variant : definition->getValueAsListOfDefs("Variants"))
            for (const Record *write : variant->getValueAsListOfDefs("Selected"))
                cases.push_back(write);
        return {"variant", cases};
    }

    // False if the model does not support the write.
    bool add_write(const Record *write)
    {
        const Record *definition = definitions.count(write) ? definitions[write] : write;
        const auto [kind, parts] = describe(definition);
        const auto [known, is_new] = supported.emplace(write, kind != nullptr);
        std::string uses;

        if (!is_new || !kind)
            return known->second;
        if (definition->getValue("Unsupported") && definition->getValueAsBit("Unsupported"))
            return known->second = false;
        for (const Record *part : parts) {
            add_word(uses, part->getName());
            if (part->isSubClassOf("SchedWrite"))
                add_write(part);
        }
        rows.insert(std::string(kind) + "\t" + write->getName().str() + "\t" +
                    place_of(definition) + "\t" + uses + "\t\t");
        return true;
    }
};

bool write_tables(raw_ostream &, const RecordKeeper &records)
{
    std::map<std::string, const Record *> models;
    Classes classes;

    for (const Row &opcode : read_table(arch + "/opcodes.tsv")) {
        const Record *instruction = records.getDef(opcode[0]);
        if (!instruction)
            PrintFatalError(opcode[0] + " is missing: the models are from another LLVM");
        // Code holds no pseudo-instructions, and RISC-V's would treble the tables.
        if (!instruction->getValueAsBit("isPseudo"))
            classes.emplace(std::stoul(opcode[1]), instruction);
    }
    for (const Record *processor : records.getAllDerivedDefinitions("Processor"))
        models[processor->getValueAsString("Name").str()] = processor->getValueAsDef("SchedModel");
    for (const Row &cpu : read_table("cpus.tsv")) {
        if (cpu[1] != arch || cpu[0] != cpu[2] || !models.count(cpu[0]))
            continue;
        ModelTable table(records, models[cpu[0]]);
        table.add_classes(classes);
        table.write(models_folder + "/" + arch + "/" + cpu[0] + "/tablegen.tsv");
    }
    return false;
}

} // namespace

int main(int argc, char *argv[])
{
    cl::ParseCommandLineOptions(argc, argv);
    return TableGenMain(argv[0], write_tables);
}
